     FMASTER    IP   F    3        DISK
     FDETAIL    IS   F    3        DISK
     IMASTER    NS  01
     I                                  1    3  LINE
     I          NS  **
     I                                  1    3  COMING
     IDETAIL    NS  02
     I                                  1    3  LINE
       dsply (line + ' ' + coming);
       if line = '1ma';
         force detail;
       endif;
