#!/usr/bin/env node
import '../dist/bridge.mjs';
