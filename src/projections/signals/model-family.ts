/**
 * The family of a substrate's model: the letters that begin the model's name. `openai:meta/llama3:8b` and
 * `client-inherited:editor:llama-4` are both `llama`.
 */
export function modelFamily(substrate: string): string {
  const parts = substrate.toLowerCase().split(':');
  const model = parts[parts[0] === 'client-inherited' ? 2 : 1] ?? parts.join(':');
  const name = model.slice(model.lastIndexOf('/') + 1);
  return /^\p{L}+/u.exec(name)?.[0] ?? name;
}
