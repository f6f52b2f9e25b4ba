export * from './paths.ts';
export * from './requirements.ts';
export * from './run.ts';
export * from './temporary-folder.ts';
export * from './users.ts';
