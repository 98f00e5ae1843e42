/** Who a request acts for. */
export interface Caller {
  /** The user profile. */
  user: string;
  /** Names the token or key without revealing it. Library lists and contexts are kept under it. */
  credential: string;
}
