"""`hubbound doctor`: is each hook live, and what did it answer?"""
