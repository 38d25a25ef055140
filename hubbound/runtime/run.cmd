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
set "hb_start=import os,sys;t=open(os.environ.pop('hb_code')+'dispatcher','rb').read();exec(t.partition(b'\n### module ')[0]);start_on_windows(t)"
set "hb_why=no Python 3.8 or newer on the agent's PATH could start the dispatcher"
set "hb_code=%hb_store%"
if not exist "%hb_code%dispatcher" call :borrow
if not exist "%hb_code%dispatcher" set "hb_why=the dispatcher is missing" & goto give_up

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
    if errorlevel 201 if not errorlevel 202 set "hb_why=the dispatcher failed" & goto give_up
)

rem Without a dispatcher, on_error decides.
:give_up
if exist "%hb_store%run-failed.cmd" "%hb_store%run-failed.cmd" %1 %2 "%hb_why%"
echo hubbound: hooks cannot run: %hb_why%. Run 'hubbound doctor'. 1>&2
exit 0

rem A linked worktree that was never synced borrows the main checkout's dispatcher.
:borrow
set "hb_top=%hb_store:~0,-1%"
set "hb_inside="
:climb
for %%d in ("%hb_top%") do if "%%~nxd"=="" (exit /b) else set "hb_inside=%%~nxd\%hb_inside%" & set "hb_top=%%~dpd"
set "hb_top=%hb_top:~0,-1%"
if not exist "%hb_top%\.git" if not "%hb_top:~2%"=="" goto climb
if exist "%hb_top%\.git\HEAD" exit /b
for /f "usebackq tokens=1*" %%a in ("%hb_top%\.git") do for %%g in ("%%b\..\..") do if "%%~nxg"==".git" if "%%~dg"=="%~d0" set "hb_code=%%~dpg%hb_inside%"
exit /b
