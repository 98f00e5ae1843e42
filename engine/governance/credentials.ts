// Who may call: passwords, logon tokens and API keys.

export class Credentials {}
