"""`make bench`: HubBound's costs as ratios, beside two other tools."""
