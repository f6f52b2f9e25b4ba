/** Made-up models, each of its own family. */
export const MODEL_SUBSTRATES = [
  'mock:atlas-1',
  'mock:borealis-2',
  'mock:cirrus-3',
  'mock:delta-1',
  'mock:ember-2',
  'mock:fjord-3',
  'mock:garnet-1',
  'mock:halcyon-2',
] as const;
