const float SCALE = 1.0;
