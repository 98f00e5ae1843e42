**FREE
ctl-opt dftactgrp(*no);
dcl-s depth int(10);
monitor;
  descend();
on-error;
  dsply (depth > 1990);
endmon;
*inlr = *on;

dcl-proc descend;
  depth += 1;
  descend();
end-proc;
