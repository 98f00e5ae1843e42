**FREE
dcl-f ITEMS usage(*output);
/if defined(SECOND)
CODE = 'two';
/else
CODE = 'one';
/endif
write ITEMR;
*inlr = *on;
