**FREE
dcl-s p packed(9:2) inz(-1234.56);
dcl-s z packed(9:2);
dcl-s quarter zoned(5:2) inz(.25);
dcl-s day zoned(6) inz(31226);
dsply (%char(quarter) + ' ' + %char(z));
dsply ('[' + %editc(p : '1') + ']');
dsply ('[' + %editc(p : 'A') + ']');
dsply ('[' + %editc(p : 'N') + ']');
dsply ('[' + %editc(p : 'X') + ']');
dsply ('[' + %editc(day : 'Y') + ']');
dsply ('[' + %editc(z : 'J') + ']');
dsply ('[' + %editc(p * 2 : 'J') + ']');
dsply %editc(-0012.5 : 'K' : *astfill);
dsply ('[' + %editw(p : '   ,   ,  0.  CR') + ']');
dsply ('[' + %editw(p : '   ,   ,  *.  ') + ']');
*inlr = *on;
