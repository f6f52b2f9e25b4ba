import { flag } from '../command.ts';

export const rescoreFlag = flag.text('set', 'Rescores the same events with another scoring parameter', {
  repeated: true,
  placeholder: 'NAME=VALUE',
});

export const untilFlag = flag.integer('until', 'Stops after this many events of the log', {
  min: 0,
  placeholder: 'SEQ',
});
