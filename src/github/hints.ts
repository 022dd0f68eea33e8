/** The way out of a failure that gh reported in these words. */
export function hintFor(cause: string, repository: string): string {
  if (/rate limit|submitted too quickly/i.test(cause)) return "Wait for GitHub's rate limit to reset, then try again.";
  if (/HTTP 401|bad credentials/i.test(cause)) return loginHint(repository);
  if (/HTTP 40[34]|not accessible|resolve to a Repository|permission|collaborator|scope|SAML/i.test(cause)) {
    return accessHint(repository);
  }
  if (/HTTP 5\d\d|connect|dial tcp|timeout|EOF|x509|tls:/.test(cause)) return networkHint(repository);
  if (/no commits between|must be a branch/i.test(cause)) {
    return `Check that ${repository} has the base branch and the task's branch, and that they differ. Then try again.`;
  }
  if (/body is too long/i.test(cause)) return "Shorten the task's description or criteria, then try again.";
  if (/unknown (flag|command|JSON field)/i.test(cause)) return 'Upgrade gh to 2.23 or later, then try again.';
  return `Check \`gh auth status\` and \`gh pr list --repo ${repository}\`, then try again.`;
}

export function loginHint(repository: string): string {
  return `Run \`${loginCommand(repository)}\`, or set a valid GH_TOKEN (GH_ENTERPRISE_TOKEN for your own server).`;
}

export function accessHint(repository: string): string {
  return `Check the remote's URL, and use an account with write access to ${repository}: \`${loginCommand(repository)}\`.`;
}

export function networkHint(repository: string): string {
  return `Check that ${hostOf(repository)} is up and that your network or proxy reaches it, then try again.`;
}

export function loginCommand(repository: string): string {
  return `gh auth login --hostname ${hostOf(repository)}`;
}

function hostOf(repository: string): string {
  return repository.slice(0, repository.indexOf('/'));
}
