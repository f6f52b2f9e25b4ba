import { VacantError } from '../log/vacant-error.ts';

const FULL = ['disk_full', 'the disk is full. Free some space or choose another folder'] as const;
const DENIED = ['permission_denied', 'permission is denied. Change the permissions or choose another folder'] as const;
const IN_THE_WAY = ['not_a_folder', 'a file stands where a folder is needed. Check the path'] as const;

const EXPLANATIONS: Record<string, readonly [code: string, advice: string]> = {
  ENOSPC: FULL,
  EDQUOT: FULL,
  EFBIG: ['file_too_large', 'the file would pass a size limit of the disk or the shell. Raise it or write less'],
  EROFS: ['read_only', 'the disk is read-only. Choose another folder'],
  EACCES: DENIED,
  EPERM: DENIED,
  ENOENT: ['not_found', 'there is no such file or folder. Check the path'],
  ENOTDIR: IN_THE_WAY,
  EEXIST: IN_THE_WAY,
  EISDIR: ['not_a_file', 'it is a folder. Name a file'],
};

/** Turns the system's refusal to `action` (such as "write") into a VacantError. Other errors come back unchanged. */
export function fileError(cause: unknown, action: string, path: string): unknown {
  const { code: errno, syscall, message } = cause as NodeJS.ErrnoException;
  if (errno === undefined || syscall === undefined) return cause;
  const [code, advice] = EXPLANATIONS[errno] ?? ['io_error', message];
  return new VacantError(code, `Cannot ${action} ${path}: ${advice}.`, 'failure', { cause });
}
