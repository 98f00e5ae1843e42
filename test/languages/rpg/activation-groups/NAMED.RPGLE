**free
ctl-opt actgrp('SALES');
dcl-s n int(10);
n += 1;
dsply %char(n);
return;
