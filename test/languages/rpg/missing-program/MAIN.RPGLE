     C                   CALL      'NOWHERE'
     C                   SETON                                        LR
