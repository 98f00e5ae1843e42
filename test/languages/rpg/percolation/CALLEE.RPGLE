**free
ctl-opt actgrp(*caller);
dcl-s n int(10);
n = 1 / n;
return;
