**free
ctl-opt actgrp(*new);
dcl-s n int(10);
n += 1;
dsply %char(n);
return;
