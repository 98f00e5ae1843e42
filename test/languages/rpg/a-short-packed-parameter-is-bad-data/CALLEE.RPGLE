**free
dcl-pi *n; number packed(5); end-pi;
monitor;
  number += 1;
on-error;
  dsply %char(%status);
endmon;
return;
