export { VacantError } from '../log/vacant-error.ts';
