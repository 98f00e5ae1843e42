     D tabCode         S              2A   DIM(3) CTDATA PERRCD(2) ASCEND
     D tabRate         S              3P 1 DIM(3) ALT(tabCode)
     D names           S              5A   DIM(3) CTDATA
     D i               S              1P 0 INZ(1)
     C     'BB'          LOOKUP    tabCode       tabRate                  40
       dsply (*in40 + tabCode + %char(tabRate));
     C     'BC'          LOOKUP    tabCode       tabRate              41
       dsply (*in41 + tabCode + %char(tabRate));
     C     'two  '       LOOKUP    names(i)                               40
       dsply (*in40 + %char(i) + names(3) + '!');
     C     'one  '       LOOKUP    names(i)                               40
       dsply (*in40 + %char(i));
     C                   SETON                                        LR
**
AA010BB025
CC12J
** names
one
two
