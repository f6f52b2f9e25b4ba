const SECRET =
  /^(?:\.env.*|\.git-credentials|\.netrc|\.pypirc|\.pgpass|\.dev\.vars.*|\.aws|\.ssh|\.kube|\.gnupg|id_(?:rsa|dsa|ecdsa|ed25519))$/;
const MAY_HOLD_KEYS =
  /^(?:\.npmrc|\.?secrets?|(?:\.?secrets?|credentials?|client[-_]secret|service[-_]?account)(?:[-_.].*)?\.(?:json|ya?ml|toml|ini|txt)|.*\.(?:env|pem|key|p12|pfx|jks|keystore|tfvars|tfstate(?:\.backup)?))$/i;

/** Kept from the agent unless git tracks it. */
export function isSecretName(name: string): boolean {
  return SECRET.test(name);
}

/** Test fixtures and packages have such names too, so these count only where the user has git ignore them. */
export function mayHoldKeys(name: string): boolean {
  return MAY_HOLD_KEYS.test(name);
}
