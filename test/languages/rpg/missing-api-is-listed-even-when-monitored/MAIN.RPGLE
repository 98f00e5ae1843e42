      * expect: SFX4215
     C                   CALL(E)   'QZZNOSUCH'
       dsply %error;
     C                   SETON                                        LR
