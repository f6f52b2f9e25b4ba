import { flag } from '../command.ts';

/** Apart from the gate's own flags, so that verifying a log loads none of the gate. */
export const receiptFlags = {
  key: flag.text('key', 'For a receipt: one more trusted key, as a did:key or a PEM file', {
    repeated: true,
    placeholder: 'KEY',
  }),
  workspace: flag.text('workspace', 'For a receipt: a folder that must hold the delivered tree', {
    placeholder: 'DIR',
  }),
  rerun: flag.toggle('rerun', 'For a receipt: runs its check again on that tree, in the fence'),
  suite: flag.text('suite', "For --rerun: the run's held-out tests", { placeholder: 'DIR' }),
  read: flag.text('read', 'For --rerun: one more readable path', { repeated: true, placeholder: 'PATH' }),
  noFence: flag.toggle('no-fence', 'For --rerun: runs the check with no fence'),
};
