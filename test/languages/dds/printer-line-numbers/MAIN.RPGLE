**FREE
dcl-f FORM printer;
write SLIP;
write SLIP;
*in01 = *on;
write SLIP;
*inlr = *on;
