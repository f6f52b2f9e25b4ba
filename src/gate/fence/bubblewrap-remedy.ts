import { existsSync, readFileSync } from 'node:fs';

const WITHOUT = 'With --no-fence the agent runs unfenced, and the receipt proves less or nothing.';

export const BUBBLEWRAP_MISSING =
  'The fence needs bubblewrap, and bwrap is not on PATH. Install it with `sudo apt install bubblewrap`, ' +
  `\`sudo dnf install bubblewrap\` or \`sudo pacman -S bubblewrap\`. ${WITHOUT}`;

type ReadFile = (path: string) => string | undefined;

const readIfPresent: ReadFile = (path) => (existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined);

/** Why bubblewrap at `program` failed with `complaint` on this machine, and what to do. */
export function bubblewrapRemedy(program: string, complaint: string, read: ReadFile = readIfPresent): string {
  return `Bubblewrap cannot build the fence (${complaint.trim()}). ${remedy(program, read)} ${WITHOUT}`;
}

function remedy(program: string, read: ReadFile): string {
  if (read('/proc/sys/kernel/apparmor_restrict_unprivileged_userns') === '1') {
    return (
      'AppArmor restricts user namespaces here. To allow them for bubblewrap alone, save ' +
      `\`abi <abi/4.0>, profile bwrap ${program} flags=(unconfined) { userns, }\` as /etc/apparmor.d/bwrap ` +
      'and run `sudo apparmor_parser -r /etc/apparmor.d/bwrap`.'
    );
  }
  if (read('/proc/sys/kernel/unprivileged_userns_clone') === '0') {
    return 'User namespaces are off. Turn them on with `sudo sysctl kernel.unprivileged_userns_clone=1`.';
  }
  if (read('/proc/sys/user/max_user_namespaces') === '0') {
    return 'User namespaces are off. Turn them on with `sudo sysctl user.max_user_namespaces=15000`.';
  }
  if (read('/.dockerenv') !== undefined || read('/run/.containerenv') !== undefined) {
    return (
      'This container does not allow namespaces. Start it with `--security-opt seccomp=unconfined ' +
      '--security-opt apparmor=unconfined --security-opt systempaths=unconfined`.'
    );
  }
  return 'It needs user namespaces: `bwrap --unshare-all --ro-bind / / true` must succeed.';
}
