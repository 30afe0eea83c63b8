#!/usr/bin/env python3
"""Sends SIGSEGV to one thread of a process that the test has started: signal_thread.py PROCESS THREAD"""
import ctypes
import signal
import sys

sys.exit(ctypes.CDLL(None).tgkill(int(sys.argv[1]), int(sys.argv[2]), signal.SIGSEGV))
