**FREE
dcl-s a packed(15:2) inz(1000.99);
dcl-s b packed(5:2) inz(10);
dcl-s c packed(9:4) inz(1.5);
dcl-s r packed(15:4);
dcl-s big packed(26:2) inz(1.25);
dcl-s product packed(26:2);
dcl-s x packed(7:2) inz(10);
dcl-s i int(10) inz(10);
dcl-s three packed(1) inz(3);
dcl-s f float(8);
dcl-s p packed(30);
dcl-s q packed(2:2) inz(.99);
// The outer quotient has no decimal places: 1000.99 / 1.65 is 606.66.
r = a / (((b / 100) * c) + c);
dsply %char(r);
// 1.25 cubed is 1.953125.
product = big * big * big;
dsply %char(product);
eval(r) product = big * big * big;
dsply %char(product);
dsply %char(10 / 3);
dsply %char(x / 3);
dsply %char(i / 3);
// A third is cut short, so three of them are less than one.
r = 1 / three * three;
dsply %char(r);
f = -(f + (p + q));
dsply %char(f);
*inlr = *on;
