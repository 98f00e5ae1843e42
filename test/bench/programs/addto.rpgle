**FREE
dcl-pi *n;
  amount packed(9 : 2) const;
  sum packed(18 : 2);
end-pi;
sum += amount;
return;
