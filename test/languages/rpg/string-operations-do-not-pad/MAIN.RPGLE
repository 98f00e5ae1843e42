     D t               S             10A   INZ('0123456789')
     D left            S              4A   INZ('AB')
     D at              S              3P 0 DIM(4)
     C     3             SUBST     'ABCDEFG':2   t
       dsply t;
       t = 'AB  CD';
     C     left          CAT       'CD':1        t
       dsply t;
     C     left          CAT(P)    'CD':0        t
       dsply t;
     C     'AC':'ac'     XLATE     t             t
       dsply t;
     C     'A'           SCAN      'BANANA'      at                       30
       dsply (%char(at(1)) + %char(at(2)) + %char(at(3)) + %char(at(4)));
       dsply *in30;
     C     ' '           CHECKR    t             at(1)
       dsply %char(at(1));
       at(1) = 11;
     C     1             SUBST(E)  t:at(1)       left
       dsply (%error + %char(%status));
     C                   TESTN                   '  12'               212223
       dsply (*in21 + *in22 + *in23);
     C                   SETON                                        LR
