import { agents } from './groups/agents.ts';
import { connect } from './groups/connect.ts';
import { data } from './groups/data.ts';
import { gate } from './groups/gate.ts';
import { identity } from './groups/identity.ts';
import { inspection } from './groups/inspection.ts';
import { lab } from './groups/lab.ts';
import { network } from './groups/network.ts';
import { services } from './groups/services.ts';
import { simulation } from './groups/simulation.ts';
import { runCli } from './shell/run-cli.ts';

// Not awaited: a command's chunk may import this one, and would wait for it forever.
void runCli(
  [simulation, inspection, lab, data, identity, network, services, gate, agents, connect],
  process.argv.slice(2),
);
