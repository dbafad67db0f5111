@echo off
rem The jmca command for Windows. It is UNTESTED: no test runs on Windows.
setlocal
for %%F in ("%~dp0..") do set "jmca_home=%%~fF"
set "jmca_java=java"
if defined JAVA_HOME set "jmca_java=%JAVA_HOME%\bin\java"
if defined JMCA_JAVA_HOME set "jmca_java=%JMCA_JAVA_HOME%\bin\java"

if "%~1"=="java" (
  echo jmca: "jmca java" needs a POSIX shell. Use "jmca run -n 1 java ..." instead. 1>&2
  exit /b 2
)
"%jmca_java%" "@%jmca_home%\etc\jvm.options" -XX:TieredStopAtLevel=1 "-Djmca.home=%jmca_home%" -cp "%jmca_home%\lib\jmca-api.jar;%jmca_home%\lib\*" org.jmca.cli.Main %*
exit /b %errorlevel%
