**FREE
ctl-opt dftactgrp(*no);
dcl-pr CEETSTA extproc(*dclcase); *n int(10); *n int(10) const; *n char(12) options(*omit); end-pr;
show('A' : *omit);
show(*omit : 'B');
*inlr = *on;

dcl-proc show;
  dcl-pi *n; one char(1) const options(*omit); two char(1) const options(*omit); end-pi;
  dcl-s first int(10);
  dcl-s second int(10);
  dcl-s line char(2);
  CEETSTA(first : 1 : *omit);
  CEETSTA(second : 2 : *omit);
  line = %char(first) + %char(second);
  dsply line;
end-proc;
