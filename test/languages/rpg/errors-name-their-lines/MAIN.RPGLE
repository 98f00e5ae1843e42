**FREE
dcl-s n packed(3);
dcl-s text char(5);
dcl-s list int(5) dim(3);
dcl-s text ind;                    // expect: RNF3316
dcl-s wide packed(64);             // expect: SFX2002
dcl-s small char(1) inz('ab');     // expect: SFX2005
dcl-s odd char(1) colour(red);     // expect: RNF3308
dcl-pr callee extpgm;
  fixed char(9) const;
  changed packed(5);
end-pr;
n = text;                          // expect: RNF7416
n = nothing + 1;                   // expect: RNF7030
n = n + text;                      // expect: RNF7421
n = (1 + ;                         // expect: RNF0637
n 1;                               // expect: RNF5347
list(4) = 1;                       // expect: RNF0530
text = %subst(text : 6);           // expect: RNF0364
text = %subst(text : 2 : 5);       // expect: RNF0365
callee('a');                        // expect: RNF5406
callee('a' : n);                    // expect: RNF7535
callee('a' : 1);                    // expect: RNF7542
text = %char(d'2026-02-30');       // expect: RNF0305
text = '€';                        // expect: SFX2007
leave;                             // expect: SFX2003
wide = 1;
if n > 1;                          // expect: RNF5177
*inlr = *on;
