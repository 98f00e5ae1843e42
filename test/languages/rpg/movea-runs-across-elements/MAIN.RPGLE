     D a               S              3A   DIM(4) INZ('...')
     D all             S             12A
     D n               S              3P 0 DIM(3)
     D m               S              3S 1 DIM(3) INZ(.7)
     C                   MOVEA     '123456789012'a(2)
     C                   MOVEA     a             all
       dsply all;
     C                   MOVEA     'XY'          a(2)
     C                   MOVEA     a(2)          all
       dsply all;
     C                   MOVEA(P)  'XY'          a(2)
     C                   MOVEA     a             all
       dsply (all + '!');
     C                   MOVEA     '101'         *IN(41)
       dsply (*in41 + *in42 + *in43);
     C                   MOVEA     m(2)          n
       dsply %char(n(1) * 100 + n(2) * 10 + n(3));
     C                   SETON                                        LR
