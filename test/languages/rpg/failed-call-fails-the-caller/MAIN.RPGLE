     C                   CALL      'DIVIDES'
     C                   SETON                                        LR
