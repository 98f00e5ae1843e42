**free
// In one activation group, a caller's handler takes the error before the callee's default handler can ask.
ctl-opt actgrp('ONE');
dcl-pr callee extpgm; end-pr;
callp(e) callee();
dsply %char(%status);
return;
