**FREE
dcl-pi *n;
  n packed(5:0);
end-pi;
n *= 2;
*inlr = *on;
