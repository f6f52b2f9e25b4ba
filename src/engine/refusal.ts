/** Why the rules turned a command or an event down. `refused` is stable; `message` is for people. */
export interface Refusal {
  refused: string;
  message: string;
}
