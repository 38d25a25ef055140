@echo off
rem HubBound's launcher on Windows: finds a Python and starts the dispatcher beside this file.
rem Usage: run.cmd PROVIDER TRIGGER, with the payload on standard input. It exits with 0 or 2.
setlocal EnableExtensions DisableDelayedExpansion
set "hb_store=%~dp0"
rem An entry that came here with pushd goes back to the agent's folder.
popd 2>nul
set "hb_state=%USERPROFILE%\.local\state\hubbound"
set "hb_trusted=%hb_state%"
rem A system store takes no switch, Python or bytecode from a place that the user controls.
set "hb_managed="
if exist "%hb_store%managed" if "%hb_store:\.hubbound\=%"=="%hb_store%" set "hb_managed=yes"
if defined hb_managed for /f "usebackq skip=1 delims=" %%p in ("%hb_store%managed") do set "PATH=%%p"
if defined hb_managed set "hb_trusted=nul" & set "PYTHONEXECUTABLE=" & set "__PYVENV_LAUNCHER__="
set "hb_start=import os,sys;t=open(os.environ['hb_store']+'dispatcher','rb').read();exec(t.partition(b'\n### module ')[0]);start_on_windows(t)"
set "hb_why=no Python 3.8 or newer on the agent's PATH could start the dispatcher"
if not exist "%hb_store%dispatcher" set "hb_why=the dispatcher is missing, and 'hubbound sync' restores it" & goto give_up

rem Only paths with a drive count, so never the project's folder. The Store's python.exe may be
rem a stub that only complains, so it comes last. The dispatcher adds 200 to its status.
set "hb_path=%PATH:"=%"
set "hb_names=python"
if not defined hb_managed set "hb_names=py python python3"
if not defined hb_managed set "hb_path=%hb_path:\WindowsApps=\-%;%LOCALAPPDATA%\Microsoft\WindowsApps"
for %%n in (%hb_names%) do for %%d in ("%hb_path:;=" "%") do if exist "%%~d\%%n.exe" for /f "tokens=1* delims=:" %%x in ("%%~d") do if not "%%y"=="" (
    "%%~d\%%n.exe" -I -S -X utf8 -c "%hb_start%" %1 %2
    if errorlevel 200 if not errorlevel 201 exit 0
    if errorlevel 202 if not errorlevel 203 exit 2
    if errorlevel 201 if not errorlevel 202 set "hb_why=the dispatcher failed, and 'hubbound sync' mends a damaged store" & goto give_up
)

rem Without a dispatcher, on_error decides: fail-closed lists the hooks that must block.
:give_up
echo hubbound: hooks cannot run: %hb_why%. Run 'hubbound doctor'. 1>&2
if not exist "%hb_store%fail-closed" exit 0
set "hb_off=%hb_trusted%\disabled\%hb_store::=%"
for /f "usebackq tokens=1-3* delims=|" %%a in ("%hb_store%fail-closed") do if "%%a"=="%1 %2" (
    for %%n in (%%b) do if not exist "%hb_off%%%n.off" (
        if not "%%d"=="" echo %%d
        if "%%c"=="0" exit 0
        exit 2
    )
)
exit 0
