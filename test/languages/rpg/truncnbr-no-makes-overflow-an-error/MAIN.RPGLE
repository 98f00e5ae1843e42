     H TRUNCNBR(*NO)
     D x               S              3P 0 INZ(998)
     C                   MONITOR
     C                   ADD       5             x
     C                   ON-ERROR
       dsply (%char(%status) + ' ' + %char(x));
     C                   ENDMON
     C                   SETON                                        LR
