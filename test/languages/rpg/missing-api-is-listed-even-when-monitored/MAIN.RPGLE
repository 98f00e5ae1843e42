     C                   CALL(E)   'QZZNOSUCH'
       dsply %error;
     C                   SETON                                        LR
