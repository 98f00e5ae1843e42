**FREE
ctl-opt nomain;
dcl-proc twice export;
  dcl-pi *n packed(7 : 2); amount packed(7 : 2) value; end-pi;
  return amount * 2;
end-proc;
