**FREE
ctl-opt dftactgrp(*no) actgrp('APP');
dcl-f one;
read one;
dsply %char(n);
*inlr = *on;
