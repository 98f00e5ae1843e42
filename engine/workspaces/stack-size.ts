/**
 * Guest calls nest as generators on the native stack, and Node's default megabyte holds under half the stated
 * call depth. This leaves room for native code within the 8 MB that the system gives a main thread.
 */
export const GUEST_STACK_MEGABYTES = 6;
