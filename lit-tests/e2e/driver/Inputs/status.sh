#!/bin/sh
# Runs a command, and prints both its streams and then its exit status.
"$@" 2>&1
echo "status $?"
