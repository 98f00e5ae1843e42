**FREE
dcl-f LIST printer oflind(*in90);
write HEAD;
for COUNT = 1 to 5;
  if *in90;
    write HEAD;
    *in90 = *off;
  endif;
  write LINE;
endfor;
*inlr = *on;
