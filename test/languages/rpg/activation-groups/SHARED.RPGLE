**free
// An exported field keeps its value when the program ends with LR on.
ctl-opt actgrp(*caller);
dcl-s n int(10) export;
n += 1;
dsply %char(n);
*inlr = *on;
