#!/usr/bin/env node
import module from 'node:module';

// Node 22 and later keep compiled code between runs, for modules loaded after this call.
module.enableCompileCache?.();
await import('../dist/cli.js');
