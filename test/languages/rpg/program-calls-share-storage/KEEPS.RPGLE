     D calls           S              3P 0
     C     *ENTRY        PLIST
     C                   PARM                    text              5
     C                   PARM      calls         total             3 0
     C                   ADD       1             calls
     C                   MOVE      '12345'       text
     C     calls         COMP      2                                      LR
     C                   RETURN
