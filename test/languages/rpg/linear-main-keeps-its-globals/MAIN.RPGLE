**FREE
ctl-opt main(count) dftactgrp(*no);
dcl-s calls int(5);

dcl-proc count;
  dcl-pi *n;
    label char(3) const;
  end-pi;
  calls += 1;
  dsply (label + %char(calls));
end-proc;
